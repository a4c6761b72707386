import re
s=open(0).read()
for d in 1,-1,10,-10:
 i=int(t:=s[-3:-7:-3])
 while-1<i<99:re.match('(\..|[a-z].C|[A-Z].c)\d',t:=s[i]+t['.'in t:])and print(i%10,i//10);i+=d