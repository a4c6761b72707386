<>;$s.=$_,$e|=$_ x!y/#//or$p.=y/#.
/\r\0/rfor<>;map{$s^=$p;$_=$s^=$p=v0.$p;$_&=$e.$_ while++$i%9;$a[$s=~y/#//*99+y/.//]=$s}0..99;print pop@a