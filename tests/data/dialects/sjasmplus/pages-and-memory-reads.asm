 device zxspectrum128
 org $c000,3
x db 5
 page 1
 db $$,$$x,{b x}
 page 3
 db {b x}
