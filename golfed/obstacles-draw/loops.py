o=eval(input())
_,w,h=map(max,*o*2)
g=[*'.'*w,'\n']*h
for a,b,y in o:y=~w*~-y;g[a+~y:b-y]='#'*(b-a+1)
print(*g,sep='')