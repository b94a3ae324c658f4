 device zxspectrum128
 mmu 3 n,3,$ffff
 db 1,2
 dw $
 db $$
