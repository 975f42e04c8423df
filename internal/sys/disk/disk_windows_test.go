package disk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func newFile(t *testing.T, name string) *os.File {
	file, err := os.Create(filepath.Join(os.TempDir(), t.Name()+name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close(); os.Remove(file.Name()) })
	return file
}

func TestARestrictedFileAndItsCopyHaveOneUser(t *testing.T) {
	model, copied := newFile(t, "model").Name(), newFile(t, "copy").Name()
	Restrict(model)
	CopyAccess(model, copied)
	for _, path := range []string{model, copied} {
		security, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
		if err != nil {
			t.Fatal(err)
		}
		if list := security.String(); strings.Count(list, "(A;")-strings.Count(list, ";SY)") != 1 { // Wine always lists the system itself.
			t.Errorf("%s has the access list %s", path, list)
		}
	}
}

func TestAnOpenFileIsInUse(t *testing.T) {
	if err := os.Remove(newFile(t, "open").Name()); !InUse(err) {
		t.Errorf("removing it gives %v", err)
	}
}
