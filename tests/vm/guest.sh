#!/bin/bash
# The checks, run as root inside the VM. The source, wheels and model are on /mnt.
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"; tail /tmp/alerts; journalctl -n 60 -o cat -u edge-tracker' ERR

export HOME=/root PIP_NO_INDEX=1 PIP_FIND_LINKS=/mnt/wheels PIP_COMPILE=false # byte-compiling takes minutes when emulated
cd /mnt/source
CONFIG=/etc/edge-tracker/config.yaml
WHEEL=$(find /mnt -maxdepth 1 -name '*.whl')
PYTHON=/opt/edge-tracker/venv/bin/python

passed() { echo "ok ${SECONDS}s: $*"; }
property() { systemctl show --value -p "$1" edge-tracker; }
configure() { printf '%s\n' 'device_id: vm' 'mqtt.health_interval_s: 2' "$@" >$CONFIG; }
in_journal() { journalctl -o cat -u edge-tracker | grep -- "$1" >/dev/null; }
restarted_since() { [[ $(property MainPID) != "$1" && $(property ActiveState) == active ]]; }

eventually() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.5
    done
}

forget_alerts() { : >/tmp/alerts; }
alerted() { eventually grep -Eq "\"event_type\": ?\"$1\"" /tmp/alerts; }
healthy() { grep -E -m 1 -- "$1" <(mosquitto_sub -t "edge-tracker/+/health" -W 3 2>/dev/null); }

# Leaves a `camera_lost` in the outbox, with the service stopped and the broker back in the config.
store_an_alert() {
    configure 'camera.source: simulated' # ends any `camera_lost`, which a restart would not repeat
    systemctl restart edge-tracker
    sleep 2
    configure 'mqtt.host: localhost' 'mqtt.port: 9' "camera.source: /dev/$1"
    systemctl restart edge-tracker
    eventually in_journal "camera_lost.*/dev/$1"
    sleep 3
    systemctl stop edge-tracker
    configure 'mqtt.host: localhost'
}
delivered_late() { eventually grep -Eq "/dev/$1.*\"late\": ?true|\"late\": ?true.*/dev/$1" /tmp/alerts; }

first_install() {
    useradd owner
    # Nothing listens on this port, so the download fails.
    SUDO_USER=owner deploy/install.sh --mosquitto --model http://127.0.0.1:9/yunet.onnx ${WHEEL:+--wheel "$WHEEL"} 2>&1 |
        tee /tmp/install
    grep -q 'YuNet was not installed' /tmp/install
    [[ $($PYTHON -Ic 'import numpy; print(numpy.__file__)') == /usr/lib/python3/* ]]
    $PYTHON -Ic 'import importlib.util as u; assert not u.find_spec("numba")'
    [[ $(stat -c %U "/proc/$(property MainPID)") == edge-tracker ]]
    eventually healthy cascades
    passed "installed from ${WHEEL:-source} with no download: cascades, the system's numpy, no numba, not root"

    mosquitto_sub -t 'edge-tracker/+/alert' >>/tmp/alerts &
    eventually in_journal 'no camera found'
    sudo -u owner edge-tracker test-alert
    alerted test
    if sudo -u nobody edge-tracker acknowledge --config /dev/null; then false; fi
    passed "with no camera it runs and says why; the group can use its socket and others cannot"

    systemd-analyze verify --recursive-errors=no --man=no /etc/systemd/system/edge-tracker.service
    systemd-analyze security --offline=true --threshold=20 /etc/systemd/system/edge-tracker.service | tail -1
}

upgrade_from_wheel() {
    local pid
    WHEEL=${WHEEL:-$(echo /opt/edge-tracker/venv/*.whl)}
    pid=$(property MainPID)
    configure 'mqtt.hots: localhost'
    if deploy/install.sh --wheel "$WHEEL" --model /mnt/yunet.onnx; then false; fi
    [[ $(property MainPID) == "$pid" ]]
    passed "an upgrade that fails its check leaves the service running"

    store_an_alert before-upgrade
    deploy/install.sh --wheel "$WHEEL" --model /mnt/yunet.onnx
    [[ $(find /opt/edge-tracker -maxdepth 1 -name 'release-*' | wc -l) == 2 ]]
    delivered_late before-upgrade
    eventually healthy yunet
    passed "upgraded from a wheel and a model file: config and outbox kept"
}

releases() { readlink /opt/edge-tracker/{venv,previous} | xargs; }

going_back() {
    local new old
    read -r new old <<<"$(releases)"
    store_an_alert before-rollback
    deploy/install.sh --rollback
    [[ $(releases) == "$old $new" ]]
    delivered_late before-rollback
    store_an_alert before-return
    deploy/install.sh --rollback
    [[ $(releases) == "$new $old" ]]
    delivered_late before-return
    passed "rolled back and forward again, and each release delivered the alert that the other had stored"

    cp -r /mnt/source /var/tmp/broken
    sed -i 's|^ExecStart=.*|& --no-such-option|' /var/tmp/broken/systemd/edge-tracker.service
    if /var/tmp/broken/deploy/install.sh --wheel "$WHEEL"; then false; fi
    [[ $(releases) == "$new $old" && $(property ActiveState) == active ]]
    [[ $(find /opt/edge-tracker -maxdepth 1 -name 'release-*' | wc -l) == 2 ]]
    passed "a release that did not come up was undone"
}

# vivid is the kernel's test driver. What is written to its HDMI output comes back on its HDMI input.
plug_in() {
    forget_alerts
    modprobe vivid num_inputs=1 input_types=3 num_outputs=1 output_types=1 node_types=0x101 vid_cap_nr=7 vid_out_nr=8
    udevadm settle
    for node in 7 8; do v4l2-ctl -d $node --set-dv-bt-timings index=0 >/dev/null; done # 640x480
    v4l2-ctl -d 8 --set-fmt-video-out width=640,height=480,pixelformat=YUYV
    v4l2-ctl -d 7 -c hdmi_000_0_is_connected_to=2 2>/dev/null || v4l2-ctl -d 7 -c loop_video=1
    v4l2-ctl -d 8 --stream-out-mmap --stream-loop --stream-from /srv/frames/frames.yuyv &>/dev/null &
    feeder=$!
    ln -s video7 /dev/camera # only now, because a device that is streaming cannot be set up
    alerted camera_restored
    alerted microsleep
}

unplug() {
    forget_alerts
    rm /dev/camera
    kill "$feeder"
    wait "$feeder" || true
    echo vivid.0 >/sys/bus/platform/drivers/vivid/unbind
    eventually modprobe -rq vivid
}

on_v4l2() {
    configure 'mqtt.host: localhost' 'camera.source: /dev/camera'
    systemctl restart edge-tracker
    local pid && pid=$(property MainPID)
    eventually healthy '/dev/camera does not exist' >/dev/null
    plug_in
    unplug
    alerted camera_lost
    plug_in
    [[ $(property MainPID) == "$pid" ]]
    passed "V4L2, absent at the start and then unplugged: restored, and a microsleep reached the subscriber each time"
    echo "after all that: $(grep VmHWM "/proc/$pid/status")"
}

# Emulation makes the milliseconds meaningless, but for their ratio.
cost_of() {
    configure 'mqtt.host: localhost' "camera.source: $1"
    systemctl restart edge-tracker
    sleep 30
    echo "$1: $(healthy '"device": ?"vm"' | grep -Eo '"(fps|cpu_percent|dropped_frames)": ?[0-9.]+' | xargs)" \
        "$(grep VmHWM "/proc/$(property MainPID)/status")"
}

on_several_planes() {
    systemctl stop edge-tracker
    modprobe vivid multiplanar=2 node_types=1 vid_cap_nr=7
    udevadm settle
    edge-tracker doctor --config /dev/null --set camera.source=7 >/tmp/doctor || true # a test card has no face
    grep -E '^ok +camera +/dev/video7' /tmp/doctor
    modprobe -r vivid
    passed "a V4L2 camera with several planes is read through OpenCV"
}

reload_and_watchdog() {
    local pid && pid=$(property MainPID)
    cp $CONFIG /tmp/good.yaml
    echo 'alerts.perclos: 15' >>$CONFIG
    if systemctl reload edge-tracker; then false; fi
    eventually in_journal 'write 0.15'
    sed 's/device_id: vm/device_id: renamed/' /tmp/good.yaml >$CONFIG
    forget_alerts
    systemctl reload edge-tracker
    eventually grep -Eq '"microsleep".*"device": ?"renamed"' /tmp/alerts
    [[ $(property MainPID) == "$pid" ]]
    passed "reload: a bad edit is refused and explained, a good one applies in the same process"
    echo "status: $(property StatusText); $(grep VmHWM "/proc/$pid/status")"

    kill -STOP "$pid"
    eventually restarted_since "$pid"
    in_journal 'Watchdog timeout'
    forget_alerts
    alerted microsleep
    passed "the watchdog recovered a hang"
}

with_a_credential() {
    mosquitto_passwd -c -b /etc/mosquitto/passwords cab s3cret
    chown mosquitto /etc/mosquitto/passwords
    printf '%s\n' 'per_listener_settings true' 'listener 1883 127.0.0.1' 'allow_anonymous true' \
        'listener 1884 127.0.0.1' 'password_file /etc/mosquitto/passwords' >/etc/mosquitto/conf.d/login.conf
    systemctl restart mosquitto
    install -D -m 600 <(echo s3cret) /etc/credstore/mqtt-password
    configure 'mqtt: {host: localhost, port: 1884, username: cab}' 'camera.source: /dev/camera'
    systemctl restart edge-tracker
    forget_alerts
    alerted microsleep
    if in_journal s3cret; then false; fi
    passed "logged in with the systemd credential"
}

on_picamera2() {
    unplug
    mkdir -p /usr/share/libcamera/pipeline/virtual /etc/systemd/system/edge-tracker.service.d
    cat >/usr/share/libcamera/pipeline/virtual/virtual.yaml <<<'"Virtual0":
  supported_formats: [{width: 640, height: 480, frame_rates: [30]}]
  frames: {path: /srv/frames/jpeg}
  model: virtual'
    # A Pi's udev rules make this link, and give the heaps to the group.
    ln -s system /dev/dma_heap/vidbuf_cached
    chgrp video /dev/dma_heap/system /dev/udmabuf
    chmod g+rw /dev/dma_heap/system /dev/udmabuf
    install -D -m 644 tests/vm/virtual_camera.py /srv/shim/sitecustomize.py
    printf '[Service]\nEnvironment=PYTHONPATH=/srv/shim\n' >/etc/systemd/system/edge-tracker.service.d/shim.conf
    systemctl daemon-reload
    mkdir -p /usr/share/libcamera/ipa/rpi/{vc4,pisp}
    echo '{}' | tee /usr/share/libcamera/ipa/rpi/{vc4,pisp}/virtual_noir.json >/dev/null
    configure 'mqtt.host: localhost' 'camera.noir: true'
    systemctl restart edge-tracker
    forget_alerts
    alerted eyes_opened
    forget_alerts
    alerted microsleep
    eventually healthy 'Pi camera virtual'
    passed "auto chose picamera2 on libcamera's virtual camera, and a microsleep reached the subscriber"
    echo 'camera.fps: 29' >>$CONFIG
    systemctl reload edge-tracker
    sleep 10
    forget_alerts
    alerted microsleep
    if in_journal 'no NoIR tuning'; then false; fi
    passed "with a NoIR tuning, it was opened a second time"
    sed -i 's/frames: .*/test_pattern: lines/' /usr/share/libcamera/pipeline/virtual/virtual.yaml # it holds each JPEG in memory
    cost_of picamera2
    systemctl stop edge-tracker
    [[ $(property Result) == success ]]
    passed "it stops cleanly"
}

uninstall() {
    deploy/uninstall.sh
    [[ -e $CONFIG && -e /var/lib/edge-tracker/outbox.sqlite3 && ! -e /opt/edge-tracker ]]
    [[ $(property LoadState) == not-found ]]
    deploy/uninstall.sh --purge
    [[ ! -e $CONFIG && ! -e /var/lib/edge-tracker ]]
    if getent group edge-tracker; then false; fi
    passed "uninstalled, and purged"
}

systemctl --version | sed 1q
first_install
upgrade_from_wheel
going_back
$PYTHON -I tests/vm/frames.py /srv/frames
on_several_planes
on_v4l2
cost_of /srv/frames/frames.y4m
cost_of /dev/camera
reload_and_watchdog
with_a_credential
if [[ -d /usr/local/lib/python3.13/dist-packages/picamera2 ]]; then on_picamera2; fi
uninstall
echo 'all checks passed'
