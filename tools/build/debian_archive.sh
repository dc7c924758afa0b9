# shellcheck shell=bash
# Defines `apt`, an apt-get that downloads from Debian 12's archive, sources and backports too, into the current
# folder. It keeps its lists there, in `apt`, and changes nothing on the machine. The arguments name the suites.
mkdir -p apt/{lists/partial,cache/archives/partial,empty}
# shellcheck disable=SC2016 # apt expands it
archive=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
for line; do
    echo "${line% *} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive ${line#* } main"
done >apt/sources.list

apt() {
    apt-get -qq -o "APT::Sandbox::User=$(id -un)" -o "Dir::Etc::SourceList=$PWD/apt/sources.list" \
        -o "Dir::Etc::SourceParts=$PWD/apt/empty" -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache" "$@"
}
apt update
