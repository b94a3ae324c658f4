 nop
 movem.l regs,x
 movem.l x,regs
 movem.l (sp)+,regs
regs reg d1/a2
x nop
