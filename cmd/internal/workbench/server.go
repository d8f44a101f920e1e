// Package workbench is the page in which a GM edits a house rule and watches the odds, and the server behind it.
//
// The page's source is in page/. Its bundle in assets/ is committed, so that Go alone builds Clinch.
package workbench

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

// usualPort is tried first, since a browser keeps unsaved work by the page's port.
const usualPort = 7465

// A Server serves one folder to a browser on the same computer.
type Server struct {
	listener net.Listener
	token    string
	folder   *folder
	service  *service.Service

	ticket atomic.Pointer[string] // stands for the token, once
}

// Listen opens a folder and a loopback port. Port 0 is the usual one or, if that is taken, any.
func Listen(dir string, port int) (*Server, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(absolute)
	if err != nil {
		return nil, term.FileError("serve", dir, err)
	}
	listener, err := listen(port)
	if err != nil {
		root.Close()
		return nil, fmt.Errorf("cannot listen on port %d, which may be in use: choose another, or leave it out", port)
	}
	files := &folder{root: root}
	return &Server{listener: listener, token: strings.ToLower(rand.Text()), folder: files, service: service.New(files)}, nil
}

func listen(port int) (net.Listener, error) {
	if port == 0 {
		if listener, err := listen(usualPort); err == nil {
			return listener, nil
		}
	}
	return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
}

// URL is the page's address. It holds the token, without which every request is refused.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// OneTimeURL leads to URL once. It is for a browser's command line, which the computer's other users can read.
func (s *Server) OneTimeURL() string {
	ticket := rand.Text()
	s.ticket.Store(&ticket)
	return "http://" + s.listener.Addr().String() + "/" + ticket
}

func (s *Server) redeem(shown string) bool {
	ticket := s.ticket.Load()
	return ticket != nil && isSecret(shown, *ticket) && s.ticket.CompareAndSwap(ticket, nil)
}

func isSecret(shown, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(shown), []byte(secret)) == 1
}

// Folder is the full path of what is served.
func (s *Server) Folder() string { return s.folder.root.Name() }

// Serve answers until the context ends, and lets any save finish.
func (s *Server) Serve(ctx context.Context) error {
	defer s.folder.root.Close()
	server := &http.Server{Handler: s.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	err := server.Serve(s.listener)
	s.folder.saving.Lock()
	defer s.folder.saving.Unlock()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// guard keeps out other sites' pages, which a browser lets send requests to loopback, and this computer's other users.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	next = http.MaxBytesHandler(http.StripPrefix("/"+s.token, next), limits.RequestBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy+"; script-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case r.Host != "127.0.0.1:"+port && r.Host != "localhost:"+port, origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The workbench answers only its own page.", http.StatusForbidden)
		case s.redeem(token), !hasSlash && isSecret(token, s.token):
			http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
		case !isSecret(token, s.token):
			http.Error(w, `Open the whole address that "clinch serve" printed. It is new each time.`, http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(assets()))
	mux.Handle("POST /call/{method}", withProgress(answering(func(r *http.Request, params []byte) (any, error) {
		result, failure := s.service.Call(r.Context(), r.PathValue("method"), params)
		if failure != nil {
			return nil, failure
		}
		return result, nil
	})))
	mux.Handle("GET /files", answering(func(*http.Request, []byte) (any, error) {
		return map[string]any{"folder": s.Folder(), "files": s.folder.list()}, nil
	}))
	mux.Handle("GET /file", answering(func(r *http.Request, _ []byte) (any, error) {
		name := r.URL.Query().Get("path")
		read, err := s.folder.read(name)
		return read, term.FileError("open", name, err)
	}))
	mux.Handle("PUT /file", answering(func(r *http.Request, body []byte) (any, error) {
		var edited document
		if json.Unmarshal(body, &edited) != nil {
			return nil, errors.New(`send JSON with "text" and "version"`)
		}
		name := r.URL.Query().Get("path")
		saved, err := s.folder.save(name, edited)
		return saved, term.FileError("save", name, err)
	}))
	s.routeFights(mux)
	return mux
}

// withProgress sends a line of {progress} each time a call has come further, ahead of its reply, if the address has "?progress".
func withProgress(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("progress") {
			var writing sync.Mutex
			r = r.WithContext(service.WithProgress(r.Context(), func(task string, done float64) {
				writing.Lock()
				defer writing.Unlock()
				w.Header().Set("Content-Type", "application/x-ndjson")
				// These fail only if the page has stopped listening.
				json.NewEncoder(w).Encode(map[string]any{"progress": map[string]any{"task": task, "done": done}})
				http.NewResponseController(w).Flush()
			}))
		}
		next.ServeHTTP(w, r)
	})
}

// answering replies with {result} or {error}, as the WebAssembly module does. An error that the page expects and shows,
// such as a mistake in the rules, is still a reply of 200.
func answering(answer func(r *http.Request, body []byte) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		var result any
		if err == nil {
			result, err = answer(r, body)
		}
		status, reply := http.StatusOK, map[string]any{"result": result}
		if err != nil {
			var failure *service.Error
			status, failure = failureOf(err)
			reply = map[string]any{"error": failure}
		}
		w.Header().Set("Content-Type", "application/json")
		if status != http.StatusOK { // that one may have gone already, with a line of progress
			w.WriteHeader(status)
		}
		json.NewEncoder(w).Encode(reply) // it fails only if the page has stopped listening
	})
}

func failureOf(err error) (int, *service.Error) {
	if failure, ok := errors.AsType[*service.Error](err); ok {
		return http.StatusOK, failure
	}
	failure := &service.Error{Kind: "file", Message: err.Error()}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge, service.TooLarge()
	case errors.Is(err, errOffLimits):
		return http.StatusForbidden, failure
	case errors.Is(err, errChanged):
		failure.Kind = "changed"
	case errors.Is(err, fs.ErrNotExist):
		failure.Kind = "missing"
	}
	return http.StatusOK, failure
}
