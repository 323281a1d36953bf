#!/usr/bin/env bash
# Explains an upload that failed, and fails the job for findings.
# shellcheck source=scripts/action/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

if [[ $UPLOAD_OUTCOME == failure ]]; then
	message="Code scanning did not take the results. It needs the permission security-events: write and, in a \
private repository, GitHub Code Security. The annotations, the summary and the verdict do not depend on it; \
set upload: false to stop trying."
	annotate warning "$message"
	printf '\n> [!NOTE]\n> %s\n' "$message" >>"$GITHUB_STEP_SUMMARY"
fi

if [[ $SCAN_STATUS != 0 ]]; then
	echo "thawcheck has findings at or above the failing level. The job's summary shows the path of each."
	exit 1
fi
