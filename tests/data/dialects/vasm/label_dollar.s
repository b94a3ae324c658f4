a nop
1$ bra.s 1$
b nop
1$ bra.s 1$
go$ bra.s go$
