import re
s=open(0).read()
for d in 1,-1,10,-10:
 i=int(s[-3:-7:-3]);t=''
 for c in s[i::d]:re.match('\..$|[a-z].C$|[A-Z].c$',t:=c+t['.'in t:])and print(i%10,i//10);i+=d