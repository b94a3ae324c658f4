 db 1 ? 2 : 3, 0 ? 1/0 : 4, 2 gt 1, defined x, low 1+$1ff
x
