 movem.l d0-2/a0/a3-a1,-(sp)
 movem.w (a0),d3
 movem.l #3,-(sp)
 movem.l (sp)+,#3
