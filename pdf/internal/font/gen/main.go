// Command gen writes the tables in ../data from Adobe's published files.
//
// It needs Debian's aglfn and poppler-data. The font metrics come with pdfcpu's source.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

func main() {
	write("glyphs.txt", glyphNames("/usr/share/aglfn/glyphlist.txt", "/usr/share/aglfn/zapfdingbats.txt"))
	module := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/pdfcpu/pdfcpu").Output())
	write("metrics.txt", metrics(filepath.Join(strings.TrimSpace(string(module)), "internal/corefont/Core14_AFMs")))
	for _, ordering := range []string{"CNS1", "GB1", "Japan1", "Korea1"} {
		write(ordering+".gz", collection(fmt.Sprintf("/usr/share/poppler/cMap/Adobe-%s/Adobe-%[1]s-UCS2", ordering)))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func write(name string, data []byte) { must(0, os.WriteFile(filepath.Join("data", name), data, 0o644)) }

func matches(pattern, path string) [][]string {
	return regexp.MustCompile(pattern).FindAllStringSubmatch(string(must(os.ReadFile(path))), -1)
}

// glyphNames gives a line for each name: the name, a semicolon and code points in hexadecimal.
func glyphNames(paths ...string) (out []byte) {
	for _, path := range paths {
		for _, m := range matches(`(?m)^\w+;[0-9A-F ]+`, path) {
			out = append(out, m[0]+"\n"...)
		}
	}
	return out
}

// metrics gives a line for each font: its name, then the code, width and name of each glyph.
func metrics(folder string) (out []byte) {
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.afm"))) {
		name := strings.TrimSuffix(filepath.Base(path), ".afm")
		if strings.Contains(name, "Oblique") || name == "Courier-Bold" { // as wide as the plain face
			continue
		}
		out = append(out, name...)
		for _, m := range matches(`C (-?\d+) ; WX (\d+) ; N (\w+)`, path) {
			out = append(out, " "+strings.Join(m[1:], " ")...)
		}
		out = append(out, '\n')
	}
	return out
}

// collection gives the first character of each CID, as gzipped big-endian 32-bit differences.
func collection(path string) []byte {
	hex := func(digits string) int { return int(must(strconv.ParseInt(digits, 16, 32))) }
	var characters []int
	for _, m := range matches(`(?m)^<(\w{4})> *(?:<(\w{4})> *)?<(\w{4})(\w{4})?\w*>`, path) {
		first, last, character := hex(m[1]), hex(m[1]), hex(m[3])
		if m[2] != "" {
			last = hex(m[2])
		} else if first == 0 {
			continue // the code space
		}
		if character>>10 == 0xD800>>10 {
			character = 0x10000 + (character-0xD800)<<10 + hex(m[4]) - 0xDC00
		}
		characters = append(characters, make([]int, max(0, last+1-len(characters)))...)
		for cid := first; cid <= last; cid++ {
			characters[cid] = character + cid - first
		}
	}
	var out bytes.Buffer
	z, previous := must(gzip.NewWriterLevel(&out, gzip.BestCompression)), 0
	for _, character := range characters {
		must(0, binary.Write(z, binary.BigEndian, int32(character-previous)))
		previous = character
	}
	must(0, z.Close())
	return out.Bytes()
}
