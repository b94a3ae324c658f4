 move.w (2+2)*2(a0),d0
 move.w -(4)(a0),d0
 move.w (8)(sp),d0
 move.w 2(fp,d0.w*1),d0
