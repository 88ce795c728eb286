#!/usr/bin/env bash
# A Leasehold worker in curl and jq:  worker.sh QUEUE COMMAND…
# Runs COMMAND once for each job, with the payload on standard input. Its output is the result.
set -u
[ $# -ge 2 ] || { echo "usage: $0 QUEUE COMMAND…" >&2; exit 2; }
queue=$1; shift
dir=$(mktemp -d); trap 'rm -rf "$dir"' EXIT
stopping=; trap 'stopping=1' INT TERM  # Takes effect after the open claim or the job in hand.
# In a file, the key stays out of the process list.
echo "${LEASEHOLD_KEY:+Authorization: Bearer $LEASEHOLD_KEY}" >"$dir/headers"

post() {  # PATH, with the body on standard input. Repeats the call until the service answers; true for a 200.
  local body answer; body=$(cat)
  until answer=$(curl -sS -m 30 -H @"$dir/headers" -w '%{http_code}' --data-binary @- \
    "${LEASEHOLD_URL:-http://127.0.0.1:8080}/v1/$1" <<<"$body") && [[ ${answer: -3} != @(429|5??) ]]; do
    [ -z "$stopping" ] || return 1
    sleep 1
  done
  if [ "${answer: -3}" = 200 ]; then echo "${answer%???}"; else echo "${answer%???}" >&2; return 1; fi
}
lease() {  # CALL, FIELDS as a jq object that may use the command's $out and $err
  jq -c --rawfile out "$dir/out" --rawfile err "$dir/err" "{leaseToken} + $2" <<<"$job" | post "jobs/$id/$1"
}
heartbeat() {  # PID of the command, which is ended when the job is cancelled or its lease is lost
  while sleep "$(jq '.leaseSeconds / 3' <<<"$job")" &&
    lease heartbeat {} | jq -en 'input.cancelRequested == false' >/dev/null 2>&1; do :; done
  kill "$1"
}

while [ -z "$stopping" ]; do
  jq -nc --arg queue "$queue" --arg worker "$HOSTNAME:$$" --arg id "$(od -An -N16 -tx1 /dev/urandom)" \
    '{queues: [$queue], waitSeconds: 5, workerId: $worker, claimId: $id}' >"$dir/request"
  post claim <"$dir/request" >"$dir/answer" || { [ -n "$stopping" ]; exit; }
  job=$(jq -c '.jobs[0] // empty' "$dir/answer"); id=$(jq -r .id <<<"$job")
  [ -n "$job" ] || { sleep 0.2; continue; }
  : >"$dir/out" 2>"$dir/err"
  [ -z "$stopping" ] || { lease release {} >/dev/null; break; }

  jq -c .payload <<<"$job" | LEASEHOLD_JOB_ID=$id "$@" >"$dir/out" 2>"$dir/err" & command=$!
  heartbeat $command >/dev/null 2>&1 & beats=$!
  while kill -0 $command 2>/dev/null; do wait $command; done  # A signal ends a wait early.
  wait $command; status=$?; kill $beats 2>/dev/null
  [ $status = 0 ] && lease complete '{result: (try ($out | fromjson) catch $out)}' >/dev/null 2>"$dir/err" ||
    lease fail "{error: {code: \"exit_$status\", message: \$err[-2000:]}}" >/dev/null
done
