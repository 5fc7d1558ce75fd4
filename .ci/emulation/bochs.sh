# shellcheck shell=bash
# Runs test programs in Linux under Bochs, which has the AVX-512 that QEMU lacks.

# Fills ROOT with the programs, their libraries and an init that runs them.
# guest_files ROOT BACK_ENDS ARGUMENTS PROGRAM...
guest_files() {
    local root=$1 offers=$2 arguments=$3 program
    shift 3
    install -D /bin/busybox "$root/busybox"
    for program; do
        install -D "$program" "$root/tests/${program##*/}"
        ldd "$program" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root"
    done
    if [[ $arguments == *golden* ]]; then
        mkdir -p "$root/shared/nnue" "$root/nets"
        cp -rL "$KIBITZER_SHARED/nnue/golden" "$root/shared/nnue"
        cp -L "$KIBITZER_NETS"/*.nnue "$root/nets"
    fi
    cat >"$root/init" <<INIT
#!/busybox sh
export KIBITZER_EXPECT_SIMD=$offers KIBITZER_SHARED=/shared KIBITZER_NETS=/nets
verdict=passed
for program in /tests/*; do \$program --color never $arguments || verdict=failed; done
echo "guest \$verdict"
/busybox sleep 1
/busybox poweroff -f
INIT
    chmod +x "$root/init"
}

# Makes boot.iso of the folder root, in the current folder: guest_image KERNEL
guest_image() {
    mkdir iso
    cp "$1" iso/vmlinuz
    cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 iso
    (cd root && find . | cpio --quiet -o -H newc) >iso/initrd
    # clearcpuid hides XSAVEC, XSAVES, PKU, OSPKE and FSRM. Without it Linux turns AVX off here.
    cat >iso/isolinux.cfg <<'CONFIG'
default linux
label linux
kernel vmlinuz
append initrd=initrd console=ttyS0,115200 quiet mitigations=off cryptomgr.notests clearcpuid=321,323,515,516,580
CONFIG
    genisoimage -quiet -o boot.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 \
        -boot-info-table iso
}

# Boots boot.iso and leaves the guest's output in serial.log: guest_boot CPU
guest_boot() {
    cat >bochsrc <<CONFIG
cpu: model=$1, ips=200000000
memory: guest=2048, host=2048
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
display_library: term
sound: driver=dummy
log: bochs.log
panic: action=fatal
CONFIG
    # Debian's build starts in its debugger.
    printf 'continue\nquit\n' >debugger
    touch serial.log
    TERM=vt100 nice timeout --foreground -s KILL "${KIBITZER_BOCHS_SECONDS:-1800}" \
        bochs-bin -q -f bochsrc -rc debugger </dev/null >bochs.out 2>&1 &
    local bochs=$! screen=
    # Bochs draws its screen on a pseudo-terminal of its own, and stalls unless that is read.
    while [[ -z $screen ]] && kill -0 $bochs 2>/dev/null; do
        sleep 0.2
        screen=$(grep -ao '/dev/pts/[0-9]*' bochs.out) || true
    done
    [[ -z $screen ]] || { stty raw -echo && cat; } <"$screen" >/dev/null 2>&1 || true
    # Powering off is an error to Bochs, so only the guest's own verdict counts.
    wait $bochs || true
}

# Fails unless all programs pass on a processor that offers just those back ends.
# bochs_test CPU BACK_ENDS ARGUMENTS PROGRAM...
bochs_test() (
    need_packages bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio \
        busybox-static
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    kernel=$(guest_kernel "$work")
    echo "== Bochs $1: $2"
    guest_files "$work/root" "${@:2}"
    cd "$work" || exit
    guest_image "$kernel"
    guest_boot "$1"
    tr -d '\r' <serial.log
    if ! grep -aq '^guest passed' serial.log || ! grep -aq '^test result: ok. [1-9]' serial.log; then
        tail bochs.out bochs.log >&2
        fail "the tests did not pass under Bochs"
    fi
)
