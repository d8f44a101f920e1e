//go:build !js

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// The parts of WebAssembly's binary format that are needed here.
const (
	headerBytes = 8
	dataSection = 11
	i32Const    = 0x41
	end         = 0x0b
)

var errFormat = errors.New("the toolchain wrote a module of an unexpected form")

// shrink gives a module that compresses better, with its memory written as one segment. Go's linker cuts the zeros
// out, which leaves a hundred thousand segments, and their addresses compress far worse than the zeros do.
func shrink(wasm []byte) ([]byte, error) {
	in, out := bytes.NewBuffer(wasm[headerBytes:]), bytes.Clone(wasm[:headerBytes])
	for in.Len() > 0 {
		id := in.Next(1)[0]
		section, err := sized(in)
		if err == nil && id == dataSection {
			section, err = oneSegment(bytes.NewBuffer(section))
		}
		if err != nil {
			return nil, err
		}
		out = appendSized(append(out, id), section)
	}
	return out, nil
}

func oneSegment(in *bytes.Buffer) ([]byte, error) {
	var memory []byte
	count, err := binary.ReadUvarint(in)
	for ; count > 0 && err == nil; count-- {
		opening := in.Next(2)
		address, _ := binary.ReadUvarint(in) // it is signed, but never negative
		if !bytes.Equal(opening, []byte{0, i32Const}) || !bytes.Equal(in.Next(1), []byte{end}) {
			return nil, errFormat
		}
		var data []byte
		data, err = sized(in)
		memory = append(memory, make([]byte, max(int(address)+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	forgetNames(memory)
	return appendSized([]byte{1, 0, i32Const, 0, end}, memory), err
}

// forgetNames blanks the names of functions, which only a stack trace would show. The runtime looks at its own and
// at those of reflect. If the table isn't in the form that Go has used since 1.20, it is left alone.
func forgetNames(memory []byte) {
	const magic, namesAt, nextAt = "\xf1\xff\xff\xff\x00\x00\x01\x08", 32, 40
	if bytes.Count(memory, []byte(magic)) != 1 {
		return
	}
	table := memory[bytes.Index(memory, []byte(magic)):]
	names := table[binary.LittleEndian.Uint64(table[namesAt:]):binary.LittleEndian.Uint64(table[nextAt:])]
	for name := range bytes.SplitSeq(names, []byte{0}) {
		if !bytes.Contains(name, []byte("runtime")) && !bytes.HasPrefix(name, []byte("reflect.")) {
			clear(name)
		}
	}
}

func sized(in *bytes.Buffer) ([]byte, error) {
	size, err := binary.ReadUvarint(in)
	if err == nil && size > uint64(in.Len()) {
		return nil, io.ErrUnexpectedEOF
	}
	return in.Next(int(size)), err
}

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}
