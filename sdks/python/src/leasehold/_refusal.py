import httpx


class Refusal(Exception):
    """An error from the service. `code` is stable; `detail` is for people."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"{code}: {detail}")
        self.code = code
        self.detail = detail

    @classmethod
    def of(cls, response: httpx.Response) -> "Refusal":
        try:
            problem = response.json()
            return cls(problem["code"], problem["detail"])
        except (ValueError, KeyError, TypeError):
            return cls(f"http_{response.status_code}", f"{response.url} did not answer as Leasehold does.")

    @property
    def ends_lease(self) -> bool:
        """Whether nothing more can be said about the job, as opposed to this one request being at fault."""
        return self.code in ("lease_lost", "not_found", "unauthorized")
