package sheet

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha1"
	"encoding/binary"
	"slices"
	"unicode/utf16"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/opc"
)

// An rc4Scheme is one of the two ways that an XLS is encrypted (MS-OFFCRYPTO 2.3.5 and 2.3.6).
type rc4Scheme struct {
	cryptoAPI bool
	keyBytes  int
	salt      []byte
	verifier  []byte // 16 bytes and their hash, encrypted
}

// rc4Block is how many bytes of the stream one key covers.
const rc4Block = 1024

// decrypt decrypts, in place, the records after the FilePass record that r stands on.
func (x *xlsBook) decrypt(r *biffReader) error {
	if r.legacy != nil || r.u16() != 1 {
		return fault.New("", "remove the password, or save it as .xlsx", "the password protection of Excel 95 is %w", fault.ErrUnsupported)
	}
	scheme := readScheme(&r.fields)
	if r.short || scheme.keyBytes < 5 || scheme.keyBytes > 16 || x.decrypted {
		return opc.Damaged("", "its encryption header is not valid")
	}
	for _, password := range []string{x.password, opc.DefaultPassword} {
		if ciphers := scheme.ciphers(password); scheme.accepts(ciphers(0)) {
			xorRecords(x.stream, len(x.stream)-len(r.rest), ciphers)
			x.decrypted = true
			return nil
		}
	}
	return opc.Locked(x.password)
}

func readScheme(header *fields) rc4Scheme {
	if _, minor := header.u16(), header.u16(); minor == 1 {
		return rc4Scheme{keyBytes: md5.Size, salt: header.bytes(16), verifier: header.bytes(16 + md5.Size)}
	}
	header.u32()
	provider := fields{data: header.bytes(header.u32())}
	provider.bytes(16)
	scheme := rc4Scheme{cryptoAPI: true, keyBytes: provider.u32() / 8, salt: header.bytes(header.u32())}
	if scheme.keyBytes == 0 {
		scheme.keyBytes = 5
	}
	verifier, _, hash := header.bytes(16), header.u32(), header.bytes(sha1.Size)
	scheme.verifier = slices.Concat(verifier, hash)
	return scheme
}

func (s rc4Scheme) hash(parts ...[]byte) []byte {
	if s.cryptoAPI {
		sum := sha1.Sum(slices.Concat(parts...))
		return sum[:]
	}
	sum := md5.Sum(slices.Concat(parts...))
	return sum[:]
}

// ciphers gives the function that starts the cipher of a block.
func (s rc4Scheme) ciphers(password string) func(block int) *rc4.Cipher {
	var wide []byte
	for _, unit := range utf16.Encode([]rune(password)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	base := s.hash(s.salt, wide)
	if !s.cryptoAPI {
		base = s.hash(bytes.Repeat(slices.Concat(s.hash(wide)[:5], s.salt), 16))[:5]
	}
	return func(block int) *rc4.Cipher {
		key := s.hash(base, binary.LittleEndian.AppendUint32(nil, uint32(block)))[:s.keyBytes]
		if len(key) == 5 {
			key = append(key, make([]byte, 11)...)
		}
		cipher, _ := rc4.NewCipher(key) // its size was checked
		return cipher
	}
}

func (s rc4Scheme) accepts(cipher *rc4.Cipher) bool {
	plain := make([]byte, len(s.verifier))
	cipher.XORKeyStream(plain, s.verifier)
	return bytes.Equal(s.hash(plain[:16]), plain[16:])
}

// xorRecords applies the key stream to the records from an offset on. The key stream runs over
// every byte, but headers and a few records are left in the clear (MS-XLS 2.2.10).
func xorRecords(stream []byte, from int, ciphers func(block int) *rc4.Cipher) {
	var keys [rc4Block]byte
	block := -1
	for r := (biffReader{rest: stream[from:]}); r.next(); {
		switch r.kind {
		case recordBOF, recordFilePass, 0x00E1, 0x0138, 0x0194, 0x0195, 0x0196:
			continue
		case recordBoundSheet:
			r.bytes(4)
		}
		end := len(stream) - len(r.rest)
		for at := end - len(r.data); at < end; at++ {
			if at/rc4Block != block {
				block, keys = at/rc4Block, [rc4Block]byte{}
				ciphers(block).XORKeyStream(keys[:], keys[:])
			}
			stream[at] ^= keys[at%rc4Block]
		}
	}
}
