"""Arrays that stay on an engine. These modules write the text of kernels and hold handles; the
library compiles and runs them."""

from . import array as array  # first, since it and its methods' modules import each other
