  >lab: dw lab+1
