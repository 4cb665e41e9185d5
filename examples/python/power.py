"""Power iteration. The host never waits inside the loop. Usage: power.py [ENGINE]"""

import sys

import wisp

e = wisp.Engine(*sys.argv[1:])
n = 100

# A[i, j] = min(i, j) + 1, whose greatest eigenvalue is 1 / (4 sin²(π / (4n + 2))).
i = e.arange(1.0, n + 1)
A = wisp.minimum(i[:, None], i)

b = e.random(n)
for _ in range(30):
    ab = A @ b
    b = ab / wisp.norm(ab)

print("iterated", wisp.dot(b, A @ b))
print("solver", wisp.power(A).eigenvalues[0])
