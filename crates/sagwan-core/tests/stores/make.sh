#!/usr/bin/env bash
# Fills an empty store with one of everything, and saves it as a fixture. Run it once for each new format and store:
#
#   ./make.sh PROGRAM 2/sqlite
#   ./make.sh PROGRAM 2/postgres postgres://USER@HOST/EMPTY_DATABASE
#
# It needs jq, pg_dump and the default English model.
set -euo pipefail
program=$(realpath "$1") out=$2 scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$(dirname "$0")"
mkdir -p "$out"
export SAGWAN_STORE=${3:-$scratch/store} SAGWAN_CACHE_DIR=$scratch/cache SAGWAN_SPACE=mina SAGWAN_MODEL=none TZ=Asia/Seoul

sagwan() { "$program" "$@"; }
# The id of the last record that has these words.
id() { sagwan export | grep -F "$1" | tail -1 | jq -r .id; }

sagwan import history.jsonl
sagwan import undated.txt
sagwan forget "$(id heron)"
sagwan redact "$(id plumber)" 555-0142
sagwan add "We moved to Seongnam last month." --at 2025-07-10
sagwan add "We moved to Seongnam on the 15th of last month." --at 2025-07-11 --replaces "$(id Seongnam)"
sagwan add kept --key kept
sagwan add erased --key erased
sagwan forget "$(id '"erased"')"
jq -n '{hook_event_name: "UserPromptSubmit", session_id: "s3", prompt: "Glaze the blue bowls first."}' |
  sagwan hook claude-code

sagwan fact set Mina home Mapo --since 2025-01 --at 2025-02-01
sagwan fact set Mina home Seongnam --since 2025-06-15 --entry "$(id 15th)"
sagwan fact set Mina job potter --source external --at 2025-08-01
sagwan review accept "$(id potter)"
sagwan fact set Mina home Atlantis --source external --at 2025-08-02
sagwan review reject "$(id Atlantis)"
sagwan fact set Mina bank Quickcash --source external --at 2025-08-03
sagwan fact plan Mina pet cat --on 2026 --at 2025-08-04
sagwan fact retract "$(id '"cat"')"
sagwan fact alias 민아 Mina

sagwan --space omar add "The ferry leaves at noon." --at 2025-05-05
SAGWAN_MODEL= sagwan --space omar reindex
sagwan --space gone import history.jsonl
sagwan --space gone forget --all --yes

# Without their prefix, so that no scanner takes them for live keys.
key() { sagwan keys create --json "$@" | grep -oP 'sk-sagwan-\K[0-9a-f-]+'; }
key --name working --only-space mina --ceiling agent >"$out/working.key"
key --name revoked --only-space mina >"$out/revoked.key"
sagwan keys revoke "$(cut -d- -f1 "$out/revoked.key")"

for space in mina omar; do sagwan --space $space export >"$out/$space.jsonl"; done
if [ $# = 3 ]; then
  pg_dump --no-owner --no-privileges --inserts "$3" | grep -v '^--\|^$\|^\\' >"$out/dump.sql"
else
  cp "$scratch/store/ledger.db" "$out"
fi
