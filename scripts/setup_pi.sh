#!/usr/bin/env bash
# Sets Echo up on 64-bit Raspberry Pi OS, or updates it. It never touches Echo's memory.
set -euo pipefail

usage() {
    cat <<'END'
Usage: sudo scripts/setup_pi.sh [OPTIONS]

  --dry-run      Say what would be done, and do nothing.
  --user NAME    Whose Echo it is. Default: the user who ran sudo.
  --models DIR   Copy the models in DIR, such as a laptop's, in place of downloading any.
  --mirror URL   Download the models from this mirror of Hugging Face. Default: HF_ENDPOINT,
                 which sudo does not pass on.
  --usb-audio    Leave the sound settings alone: there is no I2S microphone or amplifier.
  --root DIR     Write the settings files under DIR, and only list the commands.
END
}

PACKAGES=(
    build-essential cmake python3-dev python3-venv python3-lgpio python3-spidev
    i2c-tools libportaudio2 libatomic1 polkitd rsync
)
GROUPS_NEEDED=audio,gpio,i2c,input,spi
VENV=/opt/lumen
BEGIN="# Echo begins (scripts/setup_pi.sh rewrites this block)"
END="# Echo ends"

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
user=${SUDO_USER:-$(id -un)}
root="" models="" mirror=${HF_ENDPOINT:-} dry_run=false i2s=true reboot=false fetched=true

fail() {
    echo "Error: $*" >&2
    exit 1
}

read_options() {
    while (($#)); do
        case $1 in
            --dry-run) dry_run=true ;;
            --usb-audio) i2s=false ;;
            --user | --models | --mirror | --root)
                [[ -n ${2:-} ]] || fail "$1 needs a value."
                printf -v "${1#--}" %s "$2"
                shift
                ;;
            -h | --help) usage && exit ;;
            *) fail "There is no option $1. See --help." ;;
        esac
        shift
    done
}

check_machine() {
    [[ $user =~ ^[a-zA-Z_][a-zA-Z0-9_.-]*$ ]] || fail "'$user' is no user name."
    [[ -z $models || -d $models ]] || fail "There is no folder $models."
    [[ -z $mirror || $mirror =~ ^https?://[a-zA-Z0-9._:/~-]+$ ]] ||
        fail "--mirror needs a whole address, which starts with https://."
    if $dry_run; then return; fi
    if [[ -z $root ]]; then
        grep -qas "^Raspberry Pi" /proc/device-tree/model ||
            fail "This is not a Raspberry Pi. Try --dry-run."
        [[ $(dpkg --print-architecture) == arm64 ]] || fail "Echo needs the 64-bit Raspberry Pi OS."
        ((EUID == 0)) || fail "Run this with sudo."
        [[ $user != root ]] || fail "Echo should not run as root. Name its user with --user."
        id "$user" >/dev/null 2>&1 || fail "There is no user $user."
    fi
    [[ -f $root/boot/firmware/config.txt ]] ||
        fail "There is no $root/boot/firmware/config.txt. Echo needs Bookworm or later."
}

run() {
    echo "+ $*"
    if ! $dry_run && [[ -z $root ]]; then "$@"; fi
}

as_user() {
    run sudo --set-home --user "$user" "$@"
}

differs() {
    [[ ! -f $root$1 || $(<"$root$1") != "$2" ]]
}

# Replaces a file whole or not at all, and keeps what was there before Echo came.
write_file() {
    local path=$root$1 content=$2
    differs "$1" "$content" || return 0
    echo "write $path"
    if $dry_run; then return; fi
    mkdir -p "$(dirname "$path")"
    if [[ -f $path && ! -e $path.before-echo && $path != */lumen.* ]]; then
        cp "$path" "$path.before-echo"
    fi
    printf '%s\n' "$content" >"$path.new"
    sync "$path.new"
    mv "$path.new" "$path"
}

filled_in() {
    sed "s/@USER@/$user/g" "$checkout/hardware/$1"
}

set_up_boot() {
    local config=/boot/firmware/config.txt theirs="" ours
    if [[ -f $root$config ]]; then
        theirs=$(awk -v begin="$BEGIN" -v end="$END" '
            { sub(/\r$/, "") }
            $0 == begin { inside = 1 }
            !inside { print }
            $0 == end { inside = 0 }
            END { exit inside }' "$root$config") ||
            fail "$root$config has lost the line '$END'. Put it back after Echo's settings."
    fi
    ours=$(<"$checkout/hardware/config.txt")
    $i2s || ours=$(grep -v -e INMP441 -e googlevoicehat <<<"$ours")
    local content=$theirs$'\n\n'$BEGIN$'\n'$ours$'\n'$END
    if differs $config "$content"; then reboot=true; fi
    write_file $config "$content"
    write_file /etc/modules-load.d/lumen.conf i2c-dev
}

set_up_sound() {
    local sound=$root/etc/asound.conf
    if $i2s; then
        write_file /etc/asound.conf "$(<"$checkout/hardware/asound.conf")"
    elif cmp -s "$sound" "$checkout/hardware/asound.conf"; then
        echo "restore $sound"
        if $dry_run; then return; fi
        if [[ -f $sound.before-echo ]]; then mv "$sound.before-echo" "$sound"; else rm "$sound"; fi
    fi
}

install_echo() {
    run apt-get update
    run apt-get install --yes "${PACKAGES[@]}"
    run usermod --append --groups $GROUPS_NEEDED "$user"
    # lgpio and spidev come from Debian, which has them built for this Python.
    run python3 -m venv --system-site-packages $VENV
    # Two compilers at a time is what a 2 GB board has memory for.
    run env CMAKE_BUILD_PARALLEL_LEVEL=2 CMAKE_ARGS="-DLLAVA_BUILD=OFF -DLLAMA_OPENSSL=OFF" \
        $VENV/bin/pip install --upgrade "${checkout}[model,voice]"
    run ln --symbolic --force $VENV/bin/lumen /usr/local/bin/lumen
}

get_models() {
    if [[ -z $models ]]; then
        # A failed download must not leave the rest undone.
        as_user env ${mirror:+"HF_ENDPOINT=$mirror"} $VENV/bin/lumen models fetch || fetched=false
        return
    fi
    local home
    home=$(getent passwd "$user" | cut -d: -f6) || home=/home/$user
    as_user mkdir -p "$home/.cache/lumen/models"
    as_user rsync --recursive --times --exclude .partial "$(realpath "$models")/" "$home/.cache/lumen/models/"
}

set_up_service() {
    write_file /etc/systemd/system/lumen.service "$(filled_in lumen.service)"
    write_file /etc/polkit-1/rules.d/lumen.rules "$(filled_in lumen.rules)"
    if [[ -n $mirror ]]; then
        write_file /etc/systemd/system/lumen.service.d/mirror.conf \
            "[Service]"$'\n'"Environment=HF_ENDPOINT=$mirror"
    fi
    run systemctl daemon-reload
    run systemctl enable lumen
    $reboot || run systemctl restart lumen
}

read_options "$@"
check_machine
install_echo
get_models
set_up_boot
set_up_sound
set_up_service
if $dry_run; then
    echo "That was a dry run: nothing was changed."
elif ! $fetched; then
    fail "Echo is set up, but not all its models came. Run this again, with --mirror URL if" \
        "Hugging Face is blocked where you are, and then restart the Pi."
elif $reboot; then
    echo "Done. Restart the Pi (sudo reboot), and Echo wakes by itself."
else
    echo "Done. Echo is up to date."
fi
