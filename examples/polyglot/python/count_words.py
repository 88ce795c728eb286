from leasehold import Job, Worker

worker = Worker("words")


@worker.handler("count")
def count(job: Job) -> dict[str, object]:
    return {"words": len(job.payload["line"].split()), "by": "Python"}


worker.run()
