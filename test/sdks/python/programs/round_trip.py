import json

from leasehold import connect
from leasehold.client import models
from leasehold.client.api.jobs import enqueue_job, get_job
from leasehold.client.api.queues import patch_queue
from leasehold.client.api.work import claim_jobs, complete_job, heartbeat_job

client = connect()

new_job = models.NewJob(type_="welcome", payload={"to": "zoë@example.com"})
enqueued = enqueue_job.sync("emails", client=client, body=new_job)
assert isinstance(enqueued, models.EnqueuedJob), enqueued

claim = claim_jobs.sync(client=client, body=models.ClaimRequest(queues=["emails"]))
assert isinstance(claim, models.ClaimResponse), claim
[claimed] = claim.jobs

heartbeat = models.HeartbeatRequest(lease_token=claimed.lease_token, progress={"percent": 50})
lease = heartbeat_job.sync(claimed.id, client=client, body=heartbeat)
assert isinstance(lease, models.HeartbeatResponse), lease

stale = complete_job.sync_detailed(
    claimed.id, client=client, body=models.CompleteRequest(lease_token="stale")
)
assert isinstance(stale.parsed, models.ProblemDetails), stale

completion = models.CompleteRequest(lease_token=claimed.lease_token, result={"sent": True})
completed = complete_job.sync(claimed.id, client=client, body=completion)
assert isinstance(completed, models.CompleteResponse), completed

job = get_job.sync(enqueued.id, client=client)
assert isinstance(job, models.Job), job

queue = patch_queue.sync("emails", client=client, body=models.QueuePatch(concurrency=7))
assert isinstance(queue, models.Queue), queue

seen = {
    "id": enqueued.id,
    "payload": claimed.payload,
    "attempt": claimed.attempt,
    "cancelRequested": lease.cancel_requested,
    "conflict": {"status": stale.status_code, "code": stale.parsed.code},
    "state": job.state,
    "result": job.result,
    "concurrency": queue.concurrency,
}
print(json.dumps(seen))
