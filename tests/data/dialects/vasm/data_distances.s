x dr.w x,y
 dr.b y,y
y dr.l x
