p equr a3
n equr d2
 move.w 2(p,n.w),n
 movem.l n/p,-(p)
 moveq #1,n
