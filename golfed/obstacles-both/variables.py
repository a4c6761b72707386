zemljevid = ["......", "..##..", ".##.#.", "...###", "###.##"]
import re;y=0;print(o:=[(*m.span(1),y)for r in zemljevid if(y:=y+1)for m in re.finditer('#(#*)',r)])
_,w,h=map(max,*o*2)
g=['.'*w]*h
for a,b,y in o:y-=1;g[y]=f'{g[y]:#<{b}.{a-1}}'+g[y][b:]
*map(print,g),