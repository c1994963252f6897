package sheet

import (
	"encoding/binary"
	"math"
	"unicode/utf16"
	"unicode/utf8"
)

// fields reads the members of a binary record. Past its end it gives zeros, and sets short.
type fields struct {
	data  []byte
	short bool
}

var zeros [8]byte

func (f *fields) bytes(size int) []byte {
	if size < 0 || size > len(f.data) {
		f.data, f.short = nil, true
		return zeros[:]
	}
	taken := f.data[:size]
	f.data = f.data[size:]
	return taken
}

func (f *fields) u8() int      { return int(f.bytes(1)[0]) }
func (f *fields) u16() int     { return int(binary.LittleEndian.Uint16(f.bytes(2))) }
func (f *fields) u32() int     { return int(binary.LittleEndian.Uint32(f.bytes(4))) }
func (f *fields) f64() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(f.bytes(8))) }

// rk reads a number that is packed into 30 bits (MS-XLS 2.5.217).
func (f *fields) rk() float64 {
	packed := uint32(f.u32())
	number := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&2 != 0 {
		number = float64(int32(packed) >> 2)
	}
	if packed&1 != 0 {
		number /= 100
	}
	return number
}

// appendUTF16 appends little-endian UTF-16 as UTF-8.
func appendUTF16(dst, units []byte) []byte {
	for ; len(units) >= 2; units = units[2:] {
		r := rune(binary.LittleEndian.Uint16(units))
		if utf16.IsSurrogate(r) && len(units) >= 4 {
			if pair := utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(units[2:]))); pair != utf8.RuneError {
				r, units = pair, units[2:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
