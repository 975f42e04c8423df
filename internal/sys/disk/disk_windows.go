package disk

import (
	"errors"

	"golang.org/x/sys/windows"
)

func Restrict(path string) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return
	}
	// A list (D) that inherits nothing (P), and allows (A) full access (FA) to one user.
	if security, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")"); err == nil {
		setAccess(path, security)
	}
}

func CopyAccess(model, path string) {
	if security, err := windows.GetNamedSecurityInfo(model, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION); err == nil {
		setAccess(path, security)
	}
}

// setAccess stores the list as it is. SetNamedSecurityInfo would also pass it on to a
// folder's files, which a file does not need, and under Wine adds the folder's own list.
func setAccess(path string, security *windows.SECURITY_DESCRIPTOR) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	if file, err := windows.CreateFile(name, windows.READ_CONTROL|windows.WRITE_DAC, shared, nil, windows.OPEN_EXISTING, 0, 0); err == nil {
		windows.SetKernelObjectSecurity(file, windows.DACL_SECURITY_INFORMATION, security)
		windows.CloseHandle(file)
	}
}

func InUse(err error) bool { return errors.Is(err, windows.ERROR_SHARING_VIOLATION) }

func NoRoom(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) ||
		errors.Is(err, windows.ERROR_DISK_QUOTA_EXCEEDED) || errors.Is(err, windows.ERROR_FILE_TOO_LARGE)
}
