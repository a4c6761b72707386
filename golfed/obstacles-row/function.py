lambda s:[m.span(1)for m in re.finditer('#(#*)',s)]
import re