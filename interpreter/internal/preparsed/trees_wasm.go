package preparsed

// The WebAssembly module has no trees: it starts once, and its size matters more.
var trees []byte
