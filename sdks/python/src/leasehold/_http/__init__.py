"""One request to the service, blocking or on asyncio.

A direct connection speaks through h11, the parser under httpx. That takes a fraction of httpx's time for a
request, and leaves the sockets in our hands for forks and hang-ups. Through a proxy, httpx does it all.
"""
