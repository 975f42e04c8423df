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

func setAccess(path string, security *windows.SECURITY_DESCRIPTOR) {
	list, _, err := security.DACL()
	if err != nil {
		return
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control, _, _ := security.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|inheritance, nil, nil, list, nil)
}

func InUse(err error) bool { return errors.Is(err, windows.ERROR_SHARING_VIOLATION) }

func NoRoom(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) ||
		errors.Is(err, windows.ERROR_DISK_QUOTA_EXCEEDED) || errors.Is(err, windows.ERROR_FILE_TOO_LARGE)
}
