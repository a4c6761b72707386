import re
_,*l=open(0)
print(min((sorted(t:=re.sub('(?<=x\D{%d})[.x]'%k,'#',re.sub('#(?=\D*\n\.+\n)','x',''.join(l))).replace(*'x.')),re.findall('(?=(?:\D{%d})*#)'%len(l[0]),t[::-1]),t)for k in range(99))[2])