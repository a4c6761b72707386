s=open(0,'rb').read()
for d in 1,-1,10,-10:
 i=int(s[-3:-7:-3]);n,*r=s[i::d]
 for c in r:i+=d;n+=46%c*64;189!=n+c>>5>4or print(i%10,i//10)