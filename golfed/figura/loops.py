_,*l=open(0)
e=l.index(E:=max(l))
r=range(99)
j=''.join
print(min((sorted(t:=j(map(min,'.'*k+j(l[:e]+[E]*9).replace(*'\n.'),E*e+j(l[e:])))),sum('#'in t[i::-len(E)]for i in r),t)for k in r)[2])