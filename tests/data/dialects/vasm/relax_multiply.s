 opt ox+,os+,ol+
 muls #-1,d1
 muls #1,d1
 mulu #0,d2
 asl.w #2,d3
