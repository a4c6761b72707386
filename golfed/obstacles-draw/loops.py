o=eval(input())
_,w,h=map(max,*o*2)
g=['.'*w]*h
for a,b,y in o:y-=1;g[y]=f'{g[y]:#<{b}.{a-1}}'+g[y][b:]
*map(print,g),