#!/usr/bin/env bash
# Names the binary after its sources and platform. hashFiles cannot, since the
# Action lies outside the workspace.
# shellcheck source=scripts/action/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
enter_sources

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)

digest=$({
	# The binary needs the C library that it was linked against.
	getconf GNU_LIBC_VERSION 2>/dev/null || uname -sr
	find go.mod go.sum analyzers cmd internal queries sarif scripts/action/build.sh \
		-name testdata -prune -o -type f ! -name '*_test.go' -exec "${sha256[@]}" {} + | LC_ALL=C sort
} | "${sha256[@]}")

key=thawcheck-$RUNNER_OS-$RUNNER_ARCH-${digest:0:32}
output key "$key"
output folder "$RUNNER_TEMP/$key"
if [[ -x $RUNNER_TEMP/$key/thawcheck ]]; then output present true; fi
