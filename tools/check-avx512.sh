#!/bin/sh
# Runs tests on an emulated processor with AVX-512, for those who have no real one. qemu
# lacks these instructions, so Bochs boots a Linux kernel, such as Debian's cloud image.
#
# Usage: check-avx512.sh VMLINUZ TESTS PACKAGE...
# TESTS is a pattern for the names of tests, which run about 400 times slower than usual.
# It needs Debian's bochs, bochs-term, bochsbios, vgabios, busybox-static, cpio, genisoimage,
# isolinux and syslinux-common.
set -eu
GO=${GO:-go}
kernel=$1 tests=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/root/tmp" "$work/root/proc" "$work/disc/isolinux"

for package; do
	# The default collector uses AVX-512 too, and crashes under Bochs 2.7.
	GOEXPERIMENT=nogreenteagc CGO_ENABLED=0 $GO test -c -ldflags=-s -o "$work/root/${package##*/}.test" "$package"
	echo "/${package##*/}.test -test.short -test.run '$tests' && echo ok $package || failed=1" >>"$work/tests"
done
cp /bin/busybox "$work/root"
cat >"$work/root/init" <<END
#!/busybox sh
/busybox mount -t proc proc /proc
/busybox grep -q avx512_vnni /proc/cpuinfo || failed=1
export RAPID_CHECKS=${RAPID_CHECKS:-10}
$(cat "$work/tests")
echo "failed: \${failed:-0}"
/busybox sleep 1
/busybox poweroff -f
END
chmod +x "$work/root/init"
(cd "$work/root" && find . | cpio --quiet -o -H newc) >"$work/disc/initrd"
cp "$kernel" "$work/disc/kernel"
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$work/disc/isolinux"
echo 'default /kernel initrd=/initrd console=ttyS0,115200 quiet mitigations=off clearcpuid=xsaves,xsavec,pku,fsrm' >"$work/disc/isolinux/isolinux.cfg"
genisoimage -quiet -o "$work/disc.iso" -b isolinux/isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table "$work/disc"

cat >"$work/bochsrc" <<END
cpu: model=corei7_icelake_u, ips=200000000
memory: guest=1024, host=1024
ata0-master: type=cdrom, path=$work/disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=$work/console
display_library: term
speaker: enabled=0
sound: driver=dummy
log: $work/log
END
echo continue | TERM=vt100 bochs -q -f "$work/bochsrc" >"$work/screen" 2>&1 || true
cat "$work/console"
grep -q '^failed: 0' "$work/console"
