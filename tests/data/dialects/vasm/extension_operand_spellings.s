 asl.w #1,(a0)
 jmp (pc,d0.w)
x bra x(pc)
