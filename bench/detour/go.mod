module leasehold/bench/detour

go 1.26.8
