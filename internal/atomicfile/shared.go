package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteShared is Write for a file in a folder just below root. Whatever the umask, the file and that folder
// get root's permissions and group, so that everyone who may write in root can use and replace them.
func WriteShared(root, path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	model, err := os.Stat(root)
	if err != nil {
		return err
	}
	imitate(filepath.Dir(path), model, model.Mode())
	fileMode := model.Mode().Perm() &^ 0o111
	if model.Mode()&fs.ModeSticky != 0 {
		fileMode &^= 0o002 // In a folder like /tmp, strangers may add files but not change ours.
	}
	return write(path, data, func(temp string) { imitate(temp, model, fileMode) })
}

// imitate gives a file the mode, and the model's group. Only its owner can, and some file systems have neither.
func imitate(path string, model fs.FileInfo, mode fs.FileMode) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if group(info) != group(model) && errors.Is(os.Chown(path, -1, group(model)), fs.ErrPermission) {
		mode = mode&^0o070 | mode&0o007<<3 // Our own group must not get the rights that were meant for the model's.
	}
	if info.Mode() != mode {
		_ = os.Chmod(path, mode)
	}
}
