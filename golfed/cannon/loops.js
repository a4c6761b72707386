s=require('fs').readFileSync(0)
for(d of[1,-1,a=10,-a])for(n=s[i=s[104]*a+s[101]-528];c=s[i+=d]>>5+i/99;n>>=1%c)99/n^c||console.log(i%a,i/a|0)