#!/bin/bash
# Makes a bootable Debian image in the folder $1, for the suite $2. Called by run.sh.
set -euo pipefail

cache=$1 suite=$2 root=$1/root
mirror=${MIRROR:-http://deb.debian.org/debian}
here=$(dirname "$(realpath "$0")")

# What Raspberry Pi OS Lite has, and a tool to feed the V4L2 test driver.
packages=linux-image-amd64,systemd-sysv,udev,kmod,dbus,sudo,python3,build-essential,v4l-utils
sources=("deb $mirror $suite main")
# The guest has no network, so the installer's packages wait in apt's cache.
hooks=('apt-get install -qy --download-only python3-venv python3-numpy python3-systemd python3-dev mosquitto mosquitto-clients')
if [[ $suite == trixie ]]; then # Bookworm's libcamera has no virtual camera
    sources+=("deb $mirror trixie-backports main")
    packages+=,python3-numpy,python3-pil,python3-piexif,python3-prctl,python3-jsonschema,python3-libarchive-c,python3-tqdm
    hooks=('apt-get install -qy -t trixie-backports python3-libcamera libcamera-ipa' "${hooks[@]}")
fi

rm -rf "$root"
mkdir -p "$cache"
mmdebstrap --variant=minbase --include="$packages" --skip=cleanup/apt --aptopt='APT::Install-Recommends "false"' \
    "${hooks[@]/#/--customize-hook=chroot \"\$1\" }" "$suite" "$root" "${sources[@]}"

if [[ $suite == trixie ]]; then
    site=$root/usr/local/lib/python3.13/dist-packages
    /usr/bin/python3 -m pip install -q --no-deps --target "$site" picamera2 videodev2 pidng
    /usr/bin/python3 -m pip install -q --no-deps --target "$site" --only-binary=:all: --python-version 3.13 \
        --platform manylinux_2_28_x86_64 --platform manylinux2014_x86_64 av simplejpeg OpenEXR
fi

echo vm >"$root/etc/hostname"
echo '127.0.0.1 localhost vm' >"$root/etc/hosts"
printf '/dev/vda / ext4 defaults 0 0\n/dev/vdb /mnt ext4 defaults 0 0\n' >"$root/etc/fstab"
cp "$here/check.service" "$root/etc/systemd/system"
chroot "$root" systemctl enable check.service
cp -L "$root/vmlinuz" "$root/initrd.img" "$cache"
mke2fs -q -F -t ext4 -d "$root" "$cache/root.part" 6G
mv "$cache/root.part" "$cache/root.img"
rm -rf --one-file-system "$root"
