10 start ld a,&h10
  next: dw next,1$000,'a'
