#!/usr/bin/env bash
# Writes a release to dist/: an archive for each platform, a source archive that builds offline, and SHA256SUMS.
# PLATFORMS limits the binaries, as in PLATFORMS="linux/amd64 windows/amd64".
set -euo pipefail
cd "$(dirname "$0")/.."

platforms=${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}
version=$(git describe --tags --always --dirty)
release=phaselab-${version//\//-}
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0
export COPYFILE_DISABLE=1 # or macOS's tar adds ._ files

# The binaries are built from the archived source, so no untracked file can get into them.
source=$work/$release-source
mkdir "$source" "$work/out"
git ls-files -z | tar --null -T - -cf - | tar -xf - -C "$source"
go -C "$source" mod vendor
tar -czf "$work/out/$release-source.tar.gz" -C "$work" "$release-source"

for platform in $platforms; do
  os=${platform%/*} arch=${platform#*/}
  name=$release-$os-$arch
  echo "building $name"
  mkdir "$work/$name"
  GOOS=$os GOARCH=$arch go -C "$source" build -mod=readonly -trimpath \
    -ldflags "-s -w -X phaselab/internal/cli.version=$version" -o "$work/$name/" .
  cp -R "$source"/{LICENSE,README.md,ARTIFACT.md,docs} "$work/$name"
  if [ "$os" = windows ]; then
    (cd "$work" && zip -qrX "out/$name.zip" "$name")
  else
    tar -czf "$work/out/$name.tar.gz" -C "$work" "$name"
  fi
done

(cd "$work/out" && shasum -a 256 "$release"-* >SHA256SUMS)
rm -rf "$dist"
mv "$work/out" "$dist"
cat "$dist/SHA256SUMS"
