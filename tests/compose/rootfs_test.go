//go:build compose

package compose

import (
	"debug/elf"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// rootfs is a folder that becomes an image.
type rootfs struct {
	t   *testing.T
	dir string
}

// newRootfs starts with BusyBox, whose shell and wget are also Alpine's.
func newRootfs(t *testing.T) rootfs {
	t.Helper()
	r := rootfs{t, filepath.Join(scratch, "rootfs")}
	r.mkdir("/tmp", 0, fs.ModeSticky|0o777)
	r.program("/bin/busybox", lookPath(t, "busybox"))
	for applet := range strings.FieldsSeq(run(t, "busybox", "--list")) {
		if applet != "busybox" {
			must(t, os.Symlink("busybox", r.path("/bin/"+applet)))
		}
	}
	return r
}

func lookPath(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	must(t, err)
	return path
}

// path gives the place of one of the image's files, having made its folder.
func (r rootfs) path(name string) string {
	path := filepath.Join(r.dir, name)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}

func (r rootfs) mkdir(name string, owner int, mode fs.FileMode) {
	must(r.t, os.MkdirAll(r.path(name), 0o755))
	must(r.t, os.Chown(r.path(name), owner, owner))
	must(r.t, os.Chmod(r.path(name), mode))
}

func (r rootfs) write(name string, content []byte) {
	must(r.t, os.WriteFile(r.path(name), content, 0o755))
}

// borrow copies files of the machine to the same paths.
func (r rootfs) borrow(paths ...string) {
	for _, path := range paths {
		r.write(path, contentOf(r.t, path))
	}
}

func (r rootfs) borrowTree(dir string) {
	run(r.t, "cp", "--recursive", "--dereference", "--no-target-directory", dir, r.path(dir))
}

var libraryPattern = regexp.MustCompile(`(/\S+) \(0x`)

// program copies one, with its loader and shared libraries.
func (r rootfs) program(name, source string) {
	r.write(name, contentOf(r.t, source))
	binary, err := elf.Open(source)
	must(r.t, err)
	defer binary.Close()
	section := binary.Section(".interp")
	if section == nil {
		return
	}
	loader, err := section.Data()
	must(r.t, err)
	r.borrow(strings.TrimRight(string(loader), "\x00"))
	for _, library := range libraryPattern.FindAllStringSubmatch(run(r.t, "ldd", source), -1) {
		r.borrow(library[1])
	}
}

// standIn makes the image with these Dockerfile instructions, and has the compose file use it.
func (r rootfs) standIn(variable string, instructions ...string) {
	archive, image := r.dir+".tar", strings.ToLower(variable)+":stand-in"
	run(r.t, "tar", "--create", "--xattrs", "--numeric-owner", "--file", archive, "--directory", r.dir, ".")
	args := []string{"import"}
	for _, instruction := range instructions {
		args = append(args, "--change", instruction)
	}
	run(r.t, "docker", append(args, archive, image)...)
	must(r.t, os.RemoveAll(r.dir))
	must(r.t, os.Remove(archive))
	r.t.Setenv(variable, image)
}
