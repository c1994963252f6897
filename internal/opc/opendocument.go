package opc

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"golang.org/x/crypto/argon2"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
)

const (
	manifestPart = "META-INF/manifest.xml"
	// innerPackage is the one part of a file that is encrypted as a whole.
	innerPackage = "encrypted-package"
	// checkedBytes is how much of a part its checksum covers.
	checkedBytes = 1024
)

// A lock says how a part of an OpenDocument file is encrypted (ODF 1.3 part 2, 3.4).
type lock struct {
	size                      int64 // once inflated
	algorithm, startKey       string
	checksum, vector, salt    []byte
	iterations                int
	argonMemory, argonThreads int // 0 for PBKDF2
}

// unlock reads the manifest of an OpenDocument file, if it is one. Parts are decrypted as they are read.
func (p *Package) unlock(password string) (*Package, error) {
	if !p.Has(manifestPart) {
		return p, nil
	}
	if err := p.Scan(manifestPart, p.readLocks); err != nil || p.locks == nil {
		return p, nil // a plain file can be read without its manifest
	}
	if p.password = password; password == "" {
		return nil, Locked("")
	}
	if !p.Has(innerPackage) {
		return p, nil
	}
	inner, err := p.Read(innerPackage)
	if err != nil {
		return nil, err
	}
	return openZip(p.ctx, bytes.NewReader(inner), int64(len(inner)))
}

func (p *Package) readLocks(x *Scanner) {
	decoded := func(name string) []byte {
		data, _ := base64.StdEncoding.DecodeString(x.AttrText(name)) // bad data fails as a wrong password would
		return data
	}
	for x.Child(1) {
		name, l := key(x.AttrText("full-path")), lock{size: int64(max(0, x.AttrInt("size", 0)))}
		for x.Descendant(2) {
			switch string(x.Name()) {
			case "encryption-data":
				l.checksum = decoded("checksum")
			case "algorithm":
				l.algorithm, l.vector = x.AttrText("algorithm-name"), decoded("initialisation-vector")
			case "start-key-generation":
				l.startKey = x.AttrText("start-key-generation-name")
			case "key-derivation":
				l.salt, l.iterations = decoded("salt"), x.AttrInt("iteration-count", x.AttrInt("argon2-iterations", 0))
				l.argonMemory, l.argonThreads = x.AttrInt("argon2-memory", 0), x.AttrInt("argon2-lanes", 0)
			}
		}
		if l.algorithm != "" {
			if p.locks == nil {
				p.locks = map[string]*lock{}
			}
			p.locks[name] = &l
		}
	}
}

// open decrypts and inflates a part.
func (l *lock) open(ctx context.Context, stored io.Reader, password string) (io.ReadCloser, error) {
	whole := strings.HasSuffix(l.algorithm, "#aes256-gcm")
	if !whole && !strings.HasSuffix(l.algorithm, "#aes256-cbc") || !strings.HasSuffix(l.startKey, "#sha256") {
		return nil, fault.New("", "open and save it in a recent LibreOffice", "encryption by %q is %w", l.algorithm, fault.ErrUnsupported)
	}
	data, err := io.ReadAll(stored)
	if err != nil {
		return nil, err
	}
	block, err := l.cipher(ctx, password)
	if err != nil {
		return nil, err
	}
	if whole {
		data = l.decryptGCM(block, data)
	} else {
		data = l.decryptCBC(block, data)
	}
	if data == nil {
		return nil, Locked(password)
	}
	return io.NopCloser(io.LimitReader(flate.NewReader(bytes.NewReader(data)), l.size)), nil
}

func (l *lock) cipher(ctx context.Context, password string) (cipher.Block, error) {
	const keyBytes = 32
	start := sha256.Sum256([]byte(password))
	if l.iterations < 1 || l.argonMemory < 0 || l.argonMemory > 0 && (l.argonThreads < 1 || l.argonThreads > 255) {
		return nil, Damaged(manifestPart, "its encryption settings are not valid")
	}
	if err := limits.KeyRounds.Check(min(int64(l.iterations), 1<<31) * min(int64(max(l.argonMemory, 1)), 1<<31)); err != nil {
		return nil, err
	}
	if l.argonMemory == 0 {
		key, err := pbkdf2.Key(sha1.New, string(start[:]), l.salt, l.iterations, keyBytes)
		if err != nil {
			return nil, err
		}
		return aes.NewCipher(key)
	}
	if err := limits.Charge(ctx, int64(l.argonMemory)<<10); err != nil {
		return nil, err
	}
	return aes.NewCipher(argon2.IDKey(start[:], l.salt, uint32(l.iterations), uint32(l.argonMemory), uint8(l.argonThreads), keyBytes))
}

// decryptGCM and decryptCBC give nil if the key is wrong.
func (l *lock) decryptGCM(block cipher.Block, data []byte) []byte {
	mode, err := cipher.NewGCM(block)
	if err != nil || len(l.vector) != mode.NonceSize() {
		return nil
	}
	plain, _ := mode.Open(nil, l.vector, bytes.TrimPrefix(data, l.vector), nil)
	return plain
}

func (l *lock) decryptCBC(block cipher.Block, data []byte) []byte {
	if len(l.vector) != aes.BlockSize || len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return nil
	}
	cipher.NewCBCDecrypter(block, l.vector).CryptBlocks(data, data)
	data = data[:max(0, len(data)-int(data[len(data)-1]))]
	if sum := sha256.Sum256(data[:min(len(data), checkedBytes)]); !bytes.Equal(sum[:], l.checksum) {
		return nil
	}
	return data
}
